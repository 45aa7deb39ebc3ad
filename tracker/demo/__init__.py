"""Generate the demo journal: an invented year of forecasts by an overconfident person, from a fixed seed."""
