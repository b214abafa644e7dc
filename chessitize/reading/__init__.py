"""From pictures or a video to games."""
