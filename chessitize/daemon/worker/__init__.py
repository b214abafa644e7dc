"""The supervised process: one thread takes the pictures and another reads them."""
