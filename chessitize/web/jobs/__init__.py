"""What `helper.run` can do. The page's own process imports none of it."""
