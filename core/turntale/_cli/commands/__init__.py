"""The commands, by topic. `turntale._cli.app` registers them."""
