"""District crop yield forecasts for India. `cropyield_core.api` is the public interface."""
