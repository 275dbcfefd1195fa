"""The web interface: one page with three tabs, and the HTTP and MCP endpoints."""
