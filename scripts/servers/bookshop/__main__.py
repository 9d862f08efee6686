"""Makes the database in the working directory, and serves it on the loopback port that is given."""

import os
import sys

import django
from django.core.management import call_command

os.environ["DJANGO_SETTINGS_MODULE"] = "bookshop.settings"
django.setup()

from django.contrib.auth.models import User
from rest_framework.authtoken.models import Token

address, password = f"127.0.0.1:{sys.argv[1]}", os.environ["BOOKSHOP_PASSWORD"]
call_command("migrate", run_syncdb=True, verbosity=0)
token = Token.objects.create(user=User.objects.create_user("operator", password=password))
print(f"export CUSTOM_API_URL=http://{address}/api CUSTOM_API_TOKEN={token} TF_VAR_username=operator TF_VAR_password={password}")

# The default would drop connections when Terraform's ten workers dial at once.
from django.core.servers.basehttp import WSGIServer

WSGIServer.request_queue_size = 128
call_command("runserver", address, use_reloader=False)
