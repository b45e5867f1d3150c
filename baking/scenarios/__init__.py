"""Scenarios: reading them, drawing their varied values, and running one take."""
