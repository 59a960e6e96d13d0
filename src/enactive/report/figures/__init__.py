"""One function a figure: tables in, a matplotlib Figure out. They only draw."""
