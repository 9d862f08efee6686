import {
  to = custom_item.by_id
  id = "abc-123-def"
}

import {
  to = custom_item.by_name
  id = "name=billing"
}
