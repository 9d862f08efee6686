package main

import (
	"context"
	"math"
	"path"

	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"terraform-provider-custom/cmd/internal/kindindex"
)

// serve is tf6server.Serve, which takes no options for gRPC, with such options.
func serve(address string, server func() tfprotov6.ProviderServer, options ...grpc.ServerOption) {
	options = append(options, grpc.MaxRecvMsgSize(math.MaxInt32))
	options = append(options, quickCalls()...)
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			ProtocolVersion:  6,
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		Plugins:    plugin.PluginSet{"provider": &tf6server.GRPCProviderPlugin{Name: address, GRPCProvider: server}},
		GRPCServer: func(withTLS []grpc.ServerOption) *grpc.Server { return grpc.NewServer(append(withTLS, options...)...) },
	})
}

// schemasFrom lets the index answer the calls for the schemas. It has them encoded already, and
// encoding them takes longer than all else in a start.
func schemasFrom(index *kindindex.Index) grpc.ServerOption {
	return grpc.UnaryInterceptor(func(ctx context.Context, request any, call *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		encoded, held := index.Reply(path.Base(call.FullMethod))
		if !held {
			return handler(ctx, request)
		}
		reply := &emptypb.Empty{} // which sends the fields that it does not know as they are
		reply.ProtoReflect().SetUnknown(encoded)
		return reply, nil
	})
}
