"""Video files: decoding them, and picking the frames that are worth reading."""
