"""Probes that hold the simulator to the vendors' documented behaviour."""
