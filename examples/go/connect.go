package main

import (
	"context"
	"crypto/tls"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
)

// dial uses TLS if PENDULUM_TLS_CA is set: to an authority's file, or to "system".
func dial(server string) (*grpc.ClientConn, error) {
	// Dial and WithInsecure work from Debian's grpc-go 1.33 on; NewClient needs 1.63.
	switch caPath := os.Getenv("PENDULUM_TLS_CA"); caPath {
	case "":
		return grpc.Dial(server, grpc.WithInsecure())
	case "system":
		return grpc.Dial(server, grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{})))
	default:
		trust, err := credentials.NewClientTLSFromFile(caPath, "")
		if err != nil {
			return nil, err
		}
		return grpc.Dial(server, grpc.WithTransportCredentials(trust))
	}
}

// withToken adds PENDULUM_TOKEN, if it is set, to the calls made with the context.
func withToken(ctx context.Context) context.Context {
	if token := os.Getenv("PENDULUM_TOKEN"); token != "" {
		return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
	}
	return ctx
}
