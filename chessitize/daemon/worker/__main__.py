from chessitize.daemon.worker.process import main

main()
