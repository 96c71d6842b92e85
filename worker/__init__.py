"""The fitting processes: claim a part of a job, compute it, store the outcome."""
