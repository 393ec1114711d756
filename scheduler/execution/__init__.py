"""Running commands: the keeper, adoption and logs."""
