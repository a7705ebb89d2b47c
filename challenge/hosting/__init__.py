"""What an operator needs: upgrade, backup and restore."""
