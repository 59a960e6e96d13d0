"""The encoder, the agent, PPO, and the capture of activations."""
