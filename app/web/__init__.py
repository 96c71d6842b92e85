"""What all HTTP routes share: the application, access control, errors and health."""
