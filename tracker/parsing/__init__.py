"""What people type, read strictly. These modules are told the date and never read the clock."""
