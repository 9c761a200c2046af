"""Every operation that the server has, in the document or not."""

from rpsls.api.handlers import ROUTERS
from rpsls.api.operations import operations

ROUTES = [route for router in ROUTERS for route in router.routes]
OPERATIONS = list(operations(ROUTES))
