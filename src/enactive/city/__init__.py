"""The human studies in a virtual city: what people looked at, and what they learned."""
