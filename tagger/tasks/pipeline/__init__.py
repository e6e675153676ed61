"""Several models and rules that run as one."""
