openapi: 3.1.0
info:
  title: Items API
  version: 0.1.0
  description: |
    The full API behind `custom_item`, as `customctl serve` and `customctl run` serve it.

    The provider also works with the minimal API: `POST /items` and `GET`, `PUT` and
    `DELETE /items/{id}`, on objects of `id`, `name`, `description` and `tags`.

    Every error is an RFC 9457 problem. Besides those listed, an unknown path gives 404, an
    unknown method 405 with `Allow`, and a browser's write from another origin 403.
servers:
  - url: http://127.0.0.1:8080
security:
  - bearer: []
  - {}

paths:
  /items:
    get:
      operationId: listItems
      summary: List items in the order of their ids
      description: An item that exists throughout a listing appears in it exactly once. An empty parameter counts as absent.
      parameters:
        - name: name
          in: query
          description: Only the item with exactly this name.
          schema: { type: string }
        - name: limit
          in: query
          schema: { type: integer, minimum: 1, maximum: 500, default: 100 }
        - name: cursor
          in: query
          description: The `next_cursor` of the page before.
          schema: { type: string }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Page" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
    post:
      operationId: createItem
      summary: Create an item
      parameters:
        - name: Idempotency-Key
          in: header
          description: |
            A repeat with the same key and fields creates nothing, and answers 201 with the item as
            it now is. The latest 10,000 keys are kept. A refused request does not use its key up.
          schema: { type: string, maxLength: 1024 }
      requestBody: { $ref: "#/components/requestBodies/Item" }
      responses:
        "201":
          description: The item, which is on disk.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
            Location:
              description: The item's path.
              schema: { type: string }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Item" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "409":
          $ref: "#/components/responses/Problem"
          description: The name is taken, or the item that this key created has been deleted.
        "413": { $ref: "#/components/responses/TooLarge" }
        "422":
          $ref: "#/components/responses/Problem"
          description: A field is unknown or wrong, the parent does not exist, or the key was used with other fields.

  /items/{id}:
    parameters:
      - name: id
        in: path
        required: true
        description: Percent-encoded, since a seeded id may hold any character.
        schema: { type: string }
    get:
      operationId: readItem
      summary: Read an item
      responses:
        "200": { $ref: "#/components/responses/Item" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "404": { $ref: "#/components/responses/NotFound" }
    put:
      operationId: updateItem
      summary: Replace an item's fields
      description: Clears every absent field but `secret`, and always raises `revision`.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      requestBody: { $ref: "#/components/requestBodies/Item" }
      responses:
        "200": { $ref: "#/components/responses/Item" }
        "400": { $ref: "#/components/responses/Malformed" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409":
          $ref: "#/components/responses/Problem"
          description: The name is taken.
        "412": { $ref: "#/components/responses/Stale" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422":
          $ref: "#/components/responses/Problem"
          description: A field is unknown or wrong, or `parent_id` or `startup_script` would change, also by being left out.
    delete:
      operationId: deleteItem
      summary: Delete an item
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      responses:
        "204":
          description: The item is gone.
        "401": { $ref: "#/components/responses/Unauthorized" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409":
          $ref: "#/components/responses/Problem"
          description: The item has `deletion_protection` or children.
        "412": { $ref: "#/components/responses/Stale" }

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: Required when the server was given a token.

  parameters:
    IfMatch:
      name: If-Match
      in: header
      description: Write only if the item still has this `ETag`.
      schema: { type: string, examples: ['"3"'] }

  headers:
    ETag:
      description: The item's `revision`, in quotes.
      schema: { type: string, examples: ['"3"'] }

  requestBodies:
    Item:
      required: true
      description: At most 1 MiB of UTF-8. Null counts as absent, and read-only fields are ignored.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Item" }

  responses:
    Item:
      description: The item.
      headers:
        ETag: { $ref: "#/components/headers/ETag" }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Item" }
    Problem:
      description: The request was refused and changed nothing.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
    Malformed:
      $ref: "#/components/responses/Problem"
      description: The body is not JSON, or a parameter is not valid.
    Unauthorized:
      $ref: "#/components/responses/Problem"
      description: The token is missing or wrong.
    NotFound:
      $ref: "#/components/responses/Problem"
      description: No item has this id.
    Stale:
      $ref: "#/components/responses/Problem"
      description: "`If-Match` differs from the item's `ETag`."
    TooLarge:
      $ref: "#/components/responses/Problem"
      description: The body is over 1 MiB.

  schemas:
    Item:
      type: object
      description: |
        A reply leaves out `parent_id`, `links`, `startup_script` and `deletion_protection`
        when they are empty or false. It always has the other fields, but for `secret`.
      required: [name]
      additionalProperties: false
      properties:
        id:
          type: string
          readOnly: true
          description: "`itm_` and 16 hex digits, or the id that a seed file gave."
        name:
          type: string
          minLength: 1
          description: Unique, and at most 1,024 bytes.
        description:
          type: string
        tags:
          type: string
          description: Comma-separated, and stored as given.
          examples: ["prod,config"]
        parent_id:
          type: string
          description: The item that holds this one. It must exist, and cannot change.
        links:
          type: object
          additionalProperties: { type: string }
          description: From a role to an item's id. A link is not checked, and never blocks a delete.
        startup_script:
          type: string
          description: Stored and never run. It cannot change.
        deletion_protection:
          type: boolean
          description: While true, a delete is refused.
        secret:
          type: string
          writeOnly: true
          description: Never returned. An update that leaves it out keeps it.
        created_at:
          type: string
          format: date-time
          readOnly: true
        updated_at:
          type: string
          format: date-time
          readOnly: true
        revision:
          type: integer
          minimum: 1
          readOnly: true
          description: 1 at creation, and one more with each update.
    Page:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          description: Each as complete as a read.
          items: { $ref: "#/components/schemas/Item" }
        next_cursor:
          type: string
          description: Empty on the last page.
    Problem:
      type: object
      required: [title, status, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        errors:
          type: array
          description: In a 422, each field that is wrong.
          items:
            type: object
            required: [pointer, detail]
            properties:
              pointer: { type: string, format: json-pointer, examples: [/name] }
              detail: { type: string }
