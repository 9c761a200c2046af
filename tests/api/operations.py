"""Every operation that the server has, in the document or not."""

from copy import deepcopy

from rpsls.api.handlers import ROUTERS
from rpsls.api.operations import operations

# Copies, since Litestar cannot build an application from handlers whose signatures have been read.
ROUTES = [route for router in deepcopy(ROUTERS) for route in router.routes]
OPERATIONS = list(operations(ROUTES))
