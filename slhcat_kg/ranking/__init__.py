"""Finding candidate classes for names, and ranking them with a fitted model."""
