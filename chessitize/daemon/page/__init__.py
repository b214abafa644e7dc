"""The parts of the page that live in the daemon. None of them imports the web server."""
