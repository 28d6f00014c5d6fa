"""What students may not have, and the gate that holds it back."""
