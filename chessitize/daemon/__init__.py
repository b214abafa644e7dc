"""The running clock. One loop owns the state; all that can block or crash is kept off it."""
