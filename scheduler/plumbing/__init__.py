"""All that the templates' plumbing imports from sched.

Users commit their copies of that plumbing, so what is here keeps its name and its meaning.
"""
