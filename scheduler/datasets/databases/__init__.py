"""Reading databases: what shows that a table has changed, and a job's session on one."""
