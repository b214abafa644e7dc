"""The page's routes, a module for each topic. They are internal to the page."""
