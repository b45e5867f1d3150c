"""Many takes of one scenario, on this machine or on a cluster."""
