package items

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// failed says which operation an error stopped, unless the error is a whole message already.
func (k *Kind) failed(verb string, err error) error {
	if _, whole := errors.AsType[*schema.Problem](err); whole || err == nil {
		return err
	}
	return &schema.Problem{Path: k.blamed(err), Summary: fmt.Sprintf("Could not %s the %s", verb, k.Name), Cause: err}
}

// blamed is the attribute that the API's problem details point at, if any.
func (k *Kind) blamed(err error) *tftypes.AttributePath {
	refusal, ok := errors.AsType[*apiclient.StatusError](err)
	if !ok {
		return nil
	}
	document, _ := refusal.Reply.JSON(context.Background()) // anything else blames nothing
	pointer, _ := schema.ParseField(strings.TrimPrefix(schema.Field{"errors", "0", "pointer"}.Text(document), "#"))
	for _, a := range k.Resource.Attributes() {
		if !a.Local && len(pointer) >= len(a.Field) && slices.Equal(pointer[:len(a.Field)], a.Field) {
			return schema.PathTo(a.Name)
		}
	}
	return nil
}

func (k *Kind) protected(fate string) error {
	return &schema.Problem{
		Path:    schema.PathTo(AttrProtect),
		Summary: fmt.Sprintf("This %s is protected, and cannot be %s", k.Name, fate),
		Detail: fmt.Sprintf("Its state has %[1]s = true. To go on, apply %[1]s = false by itself first, "+
			"with the block in place and with no change that forces replacement. If it is tainted, run `terraform untaint` before that.", AttrProtect),
	}
}

// called completes "An item ...".
func (k *Kind) called(name string) string {
	if k.Unique == "name" {
		return fmt.Sprintf("named %q", name)
	}
	return fmt.Sprintf("with %s %q", k.Unique, name)
}

// taken is the error for a create whose name or address another object has.
func (k *Kind) taken(planned tftypes.Value, existing *remote) error {
	article := "A"
	if strings.ContainsRune("aeio", rune(k.Name[0])) {
		article = "An"
	}
	problem := &schema.Problem{
		Summary: fmt.Sprintf("%s %s already exists at this address", article, k.Name),
		Detail:  fmt.Sprintf("It has the id %q. To manage it here, import it:\n\n%s", k.id(existing.address), k.importBlock(existing.address)),
	}
	if name := schema.Text(schema.Get(planned, k.Unique)); name != "" {
		problem.Path = schema.PathTo(k.Unique)
		problem.Summary = fmt.Sprintf("%s %s %s already exists", article, k.Name, k.called(name))
		problem.Detail += fmt.Sprintf("\n\nIf this is a replacement under create_before_destroy, both must exist for a moment: use %s%s instead of %[1]s.",
			k.Unique, PrefixSuffix)
	}
	return problem
}

// rival is the error for an object that appeared during a create, and is not what was sent.
func (k *Kind) rival(found *remote, failure error) *schema.Problem {
	return &schema.Problem{
		Summary: fmt.Sprintf("The %s that now exists may be somebody else's", k.Name),
		Cause:   failure,
		Detail: fmt.Sprintf("Looking for it afterwards found the id %q, with other values than were sent, so it has been left alone. "+
			"If it is yours, import it:\n\n%s", k.id(found.address), k.importBlock(found.address)),
	}
}

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

func (k *Kind) importBlock(address Address) string {
	return fmt.Sprintf("  import {\n    to = %s.NAME\n    id = %s\n  }", k.TypeName(), templateEscaper.Replace(strconv.Quote(k.importID(address))))
}
