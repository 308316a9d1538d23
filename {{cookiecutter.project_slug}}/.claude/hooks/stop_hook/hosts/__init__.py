"""One module for each agent: its JSON to an event, and a reply to its JSON."""
