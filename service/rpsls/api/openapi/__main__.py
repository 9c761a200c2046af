import sys

from rpsls.api.handlers import ROUTERS
from rpsls.api.openapi.document import document

sys.stdout.buffer.write(document(route for router in ROUTERS for route in router.routes))
