"""Background work. The rows are the truth; a message only wakes a worker."""
