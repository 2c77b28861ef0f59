#ifndef AWKWARD_H
#define AWKWARD_H
#define HIDDEN UCLASS() class AInAMacro : public AActor { \
	UPROPERTY(Replicated) int32 Never; };
/* UCLASS() class AInAComment : public AActor {}; */

UENUM()
namespace EOldStyle { enum Type { First = 0x2, Second, Third = 1 << 3, }; }

UENUM()
enum class EComputed : uint8 { Both = Left | Right };

UENUM()
enum class ESlot : uint8 { Hand, Back, MAX };

USTRUCT()
struct FFlags
{
	GENERATED_BODY()
	UPROPERTY() uint8 bZulu : 1;
	UPROPERTY() uint8 bAlpha : 1 = false;
	int32 NotAProperty;
	UPROPERTY() uint32 bYankee : 1;
	UPROPERTY(NotReplicated) uint32 bLocal : 1;
	UPROPERTY() uint32 bBravo : 1;
};

USTRUCT()
struct FMoreFlags : public FFlags { UPROPERTY() FText Label{}; };

USTRUCT()
struct FItem : public FFastArraySerializerItem { UPROPERTY() TSubclassOf<class UObject> Kind; };

USTRUCT()
struct FItems : public FFastArraySerializer
{
	UPROPERTY() TArray<FItem> Items;
	UPROPERTY(NotReplicated) TObjectPtr<AActor> Owner;
};
template<> struct TStructOpsTypeTraits<FItems> : Base<FItems> { enum { WithNetDeltaSerializer = true }; };

USTRUCT()
struct FOwnedItems : public FFastArraySerializer
{
	UPROPERTY() TArray<FItem> Items;
	UPROPERTY() TObjectPtr<AActor> Holder;
};
template<> struct TStructOpsTypeTraits<FOwnedItems> : Base<FOwnedItems> { enum { WithNetDeltaSerializer = true }; };

USTRUCT()
struct FTree { UPROPERTY() TArray<FTree> Children; };

UCLASS(meta = (Tip = "a } and a ) in a string"))
class GAME_API UBag final : public UPawnComponent, public IInterface
{
	GENERATED_BODY()
	void Inline() { if (Open) { Say('}'); } }
	UPROPERTY(meta = (Replicated)) int32 OnlyInMeta;
	UPROPERTY(Category = Replicated) int32 OnlyACategory;
	UPROPERTY(replicated) FMoreFlags Flags;
	UPROPERTY(Replicated) FItems Plain;
	UPROPERTY(Replicated) FOwnedItems Owned;
	UPROPERTY(Replicated) TEnumAsByte<EOldStyle::Type> Old;
	UPROPERTY(Replicated) int16 BySlot[(int32)ESlot::MAX];
	UPROPERTY(Replicated) TWeakObjectPtr<const APawn> is;
#if WITH_EDITORONLY_DATA
	UPROPERTY(Replicated) int32 EditorOnly;
#else
	UPROPERTY(Replicated) double Packaged;
#endif
#if WITH_CHEATS // Perhaps.
	UPROPERTY(Replicated) bool bCheating;
#endif
	UPROPERTY(Replicated) EComputed Computed;
	UPROPERTY(Replicated) FTree Tree;

	UE_DEPRECATED(5.1, "Use another.")
	UFUNCTION(Client, Reliable)
	virtual void ClientShow(UPARAM(ref) const TArray<FName>& Names, FVector At = FVector(0, 0, 1)) const;
	UFUNCTION(BlueprintCallable, Category = "Server") int32 Count() const { return 1; }
	UFUNCTION(Server, Reliable) void ServerDrop(void);
};

UCLASS()
class AMule : public APawn
{
	UPROPERTY(Replicated) FFromAPlugin Cargo;
	UPROPERTY(Replicated) float AfterTheGap;
};

AMule::AMule()
{
	Bag = CreateDefaultSubobject<UBag>(TEXT("Left bag"));
	Arrow = CreateDefaultSubobject<UArrowComponent>("Arrow");
}

UCLASS() class ACart : public AVehicleFromAPlugin { UPROPERTY(Replicated) uint8 Wheels; };
UCLASS() class AOwnParent : public AOwnParent { UPROPERTY(Replicated) uint8 Loop; };
UCLASS() class UMenu : public UUserWidget { UPROPERTY() float NotSent; };
#endif
