import json

from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.sessions.models import Session
from django.http import HttpResponse, JsonResponse
from django.middleware import csrf
from django.urls import path
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework import decorators, routers, serializers, viewsets
from rest_framework.authtoken.models import Token
from rest_framework.authtoken.views import ObtainAuthToken

from bookshop import models


class AuthorSerializer(serializers.ModelSerializer):
    class Meta:
        model, fields = models.Author, "__all__"


class BookSerializer(serializers.HyperlinkedModelSerializer):
    """A book has no id: it is known by its URL, and names its author by one."""

    class Meta:
        model, fields = models.Book, "__all__"


class Authors(viewsets.ModelViewSet):
    queryset, serializer_class = models.Author.objects.all(), AuthorSerializer


class Books(viewsets.ModelViewSet):
    queryset, serializer_class = models.Book.objects.all(), BookSerializer


def start_session(request):
    """A GET sets the CSRF cookie. A POST of username and password, as JSON or a form, signs in."""
    csrf.get_token(request)
    if request.method != "POST":
        return JsonResponse({})
    form = AuthenticationForm(request, json.loads(request.body) if request.content_type == "application/json" else request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    login(request, form.get_user())
    return JsonResponse({"username": request.user.username})


@extend_schema(exclude=True)
@decorators.api_view(["POST"])
def end_sessions(request):
    """Lets a test expire every session and token."""
    Session.objects.all().delete()
    Token.objects.all().delete()
    return HttpResponse(status=204)


router = routers.SimpleRouter()
router.register("api/authors", Authors)
router.register("api/books", Books)
urlpatterns = router.urls + [
    path("api/schema/", SpectacularAPIView.as_view()),
    path("api/token/", ObtainAuthToken.as_view()),
    path("api/login/", start_session),
    path("api/end-sessions/", end_sessions),
]
