from chessitize.lean import leave_out_openssl, put_off_imports

leave_out_openssl()
put_off_imports()

from chessitize.daemon.worker.process import main  # noqa: E402

main()
