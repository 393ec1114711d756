"""Running commands on other machines: the leader's side, the worker's, and the broker between."""
