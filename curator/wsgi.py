import gc

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

application = get_wsgi_application()
# Import the views before the server forks, so that its processes share them and no first request waits.
get_resolver().check()
# What is loaded now lives for good. Hiding it from the collector shortens its pauses, and the exit.
gc.freeze()
