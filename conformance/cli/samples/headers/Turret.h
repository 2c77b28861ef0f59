// A made-up game's header, for the manual.
#pragma once

#include "GameFramework/Actor.h"
#include "Turret.generated.h"

UENUM()
enum class ETurretState : uint8
{
	Idle,
	Tracking UMETA(DisplayName = "Has a target"),
	Firing,
};

USTRUCT()
struct FTurretAim
{
	GENERATED_BODY()

	UPROPERTY()
	float Yaw = 0.f;

	bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess);
};

template <>
struct TStructOpsTypeTraits<FTurretAim> : TStructOpsTypeTraitsBase2<FTurretAim>
{
	enum { WithNetSerializer = true };
};

UCLASS()
class SIEGE_API ATurret : public AActor
{
	GENERATED_BODY()

public:
	UFUNCTION(Server, Reliable)
	void ServerSetTarget(AActor* Target, bool bHoldFire = false);

	UFUNCTION(NetMulticast, Unreliable)
	void MulticastFired(const FVector_NetQuantize& Muzzle);

private:
	UPROPERTY(ReplicatedUsing = OnRep_State)
	ETurretState State;

	UPROPERTY(Replicated)
	TArray<TObjectPtr<APawn>> Crew;

	UPROPERTY(Replicated)
	FTurretAim Aim;

	UPROPERTY(EditDefaultsOnly)
	float Range = 3000.f;
};
