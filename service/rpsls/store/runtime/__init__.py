"""Rate limits and schedules of jobs."""
