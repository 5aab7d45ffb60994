"""The one place that talks to Phoenix."""
