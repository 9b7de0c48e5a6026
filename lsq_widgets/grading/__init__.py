"""From an LMS download to final grades. docs/architecture.md shows the rooms and the flow."""
