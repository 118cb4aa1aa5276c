"""The methods of the SLHCat paper: its rules, `bert` and `prompt`."""
