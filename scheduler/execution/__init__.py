"""Running commands: the keeper, adoption, logs and workers."""
