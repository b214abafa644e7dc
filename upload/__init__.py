"""The outbox, lichess and links."""
