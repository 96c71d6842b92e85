"""The message queue. A message carries nothing: it only wakes a worker, which asks the database."""
