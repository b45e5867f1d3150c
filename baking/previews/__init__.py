"""Pictures of a take, drawn without a graphics card."""
