from django.db import models


class Author(models.Model):
    name = models.CharField(unique=True, max_length=100)
    bio = models.TextField(default="", blank=True)  # cleared by "", and refuses null
    born = models.DateField(blank=True, null=True)  # cleared by null
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class Book(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"

    author = models.ForeignKey(Author, models.CASCADE)
    title = models.CharField(max_length=200)
    status = models.CharField(choices=Status.choices, default=Status.DRAFT, max_length=20)
    price = models.DecimalField(blank=True, null=True, max_digits=6, decimal_places=2)  # 9.5 comes back as "9.50"
    updated = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["id"]
